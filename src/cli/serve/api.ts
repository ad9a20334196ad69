// The `--api` listener and its routes. It is loaded only when that is on, and so is each route that a flag turns on.
import type { Service } from "../../service/service.js";
import { connectRoute } from "../../transport/http/connect.js";
import { sanitizeRoute } from "../../transport/http/sanitize.js";
import { ApiServer, type ApiSettings, type Route } from "../../transport/http/server.js";
import type { ModelSettings } from "../../transport/models/route.js";
import type { Tls } from "../../transport/tls.js";

export async function createApi(
  service: Service,
  settings: ApiSettings & ModelSettings,
  tls: Tls | undefined,
  relay?: Route,
): Promise<ApiServer> {
  const routes: Route[] = [sanitizeRoute(service), connectRoute(service)];
  if (relay) routes.push(relay);
  if (settings.upstream)
    routes.push(await (await import("../../transport/models/route.js")).modelRoute(service, settings));
  return new ApiServer(service, settings, tls, routes);
}
