# Both stages need the same Node: the build serializes the built-in profiles in V8's format.
ARG NODE_IMAGE=node:26-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.build.json ./
COPY scripts scripts
COPY proto proto
COPY packs packs
COPY src src
RUN npm run build
RUN npm ci --ignore-scripts --omit=dev --omit=optional

FROM ${NODE_IMAGE}
WORKDIR /app
COPY package.json LICENSE ./
COPY proto proto
COPY packs packs
COPY --from=build /build/node_modules node_modules
COPY --from=build /build/dist dist
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 50051 50080 9464
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve"]
