// The only file that knows private members of grpc-js, whose version is pinned for it.
import type { Http2Server, Http2Session, IncomingHttpHeaders, ServerHttp2Stream } from "node:http2";
import type { Client, Server } from "@grpc/grpc-js";

type StreamListener = (stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => void;

interface PrivateServer {
  readonly commonServerOptions: object;
  readonly http2Servers: Map<Http2Server, unknown>;
  _streamHandler(interceptors: unknown, stream: ServerHttp2Stream, headers: IncomingHttpHeaders): void;
}

interface Subchannel {
  readonly transport: { readonly session: Http2Session } | null;
  addConnectivityStateListener(listener: (subchannel: Subchannel) => void): void;
}

interface PrivateChannel {
  readonly internalChannel: { readonly subchannelPool: { getOrCreateSubchannel(...target: unknown[]): Subchannel } };
}

/**
 * Leaves grpc-js the connections, with their settings, keepalive, ageing and draining, and takes their streams.
 * It buffers a whole message before anyone can learn its size, and inflates all of a chunk's messages at once, so no
 * budget can be kept through its interface. The server must have channelz off, and no connection injector yet.
 */
export function takeStreams(server: Server, listener: StreamListener): void {
  (server as unknown as PrivateServer)._streamHandler = (_interceptors, stream, headers) => listener(stream, headers);
}

/**
 * Node fails a connection, with every call on it, after 1,000 resets in a burst. A client must be able to cancel all
 * that it may have open. Node reads these options from 22.10 on.
 */
export function allowResets(server: Server, count: number): void {
  const { commonServerOptions } = server as unknown as PrivateServer;
  Object.assign(commonServerOptions, { streamResetBurst: count, streamResetRate: count });
}

/** Hears of each session of the connection injectors made so far. */
export function onServerSession(server: Server, listener: (session: Http2Session) => void): void {
  for (const http2 of (server as unknown as PrivateServer).http2Servers.keys()) http2.on("session", listener);
}

/** Hears of each session that the client opens. It must have a subchannel pool of its own. */
export function onClientSession(client: Client, listener: (session: Http2Session) => void): void {
  const pool = (client.getChannel() as unknown as PrivateChannel).internalChannel.subchannelPool;
  const getSubchannel = pool.getOrCreateSubchannel.bind(pool);
  // A subchannel says that it is ready just before it takes its transport.
  const onState = (subchannel: Subchannel): void =>
    queueMicrotask(() => subchannel.transport && listener(subchannel.transport.session));
  pool.getOrCreateSubchannel = (...target) => {
    const subchannel = getSubchannel(...target);
    subchannel.addConnectivityStateListener(onState);
    return subchannel;
  };
}

/**
 * After a GOAWAY a session still serves its open streams, but Node refuses to ping on it, and grpc-js takes that for
 * a dead peer. A peer must acknowledge SETTINGS as it must a PING, so an empty one stands in.
 */
export function keepPingingAfterGoaway(session: Http2Session): void {
  const ping = session.ping.bind(session);
  session.ping = ((answered: (error: Error | null) => void): boolean => {
    if (!session.closed) return ping(answered);
    session.settings({}, answered);
    return true;
  }) as Http2Session["ping"];
}
