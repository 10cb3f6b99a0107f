# The image of a controller or of the console: docker build --build-arg APP=supabase-operator .
# APP=database-tools gives Patroni and pgBackRest instead, which a pod only copies, with a command of its own.
# The files are listed in libs/local-cluster/src/images/recipes, from which the local cluster builds the images too.
FROM mambaorg/micromamba:2.3.2 AS micromamba

FROM node:24.16.0-bookworm AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
RUN apt-get update && apt-get install --yes --no-install-recommends busybox-static bind9-utils
WORKDIR /trimtab
COPY . .
# The rest of the toolchain is for tests, and not all of it exists for ARM.
RUN sed -i -E '/=/{/ (nodejs|opa|kustomize)=/!d}' environment.yml && npm run -s tool -- node --version
ARG APP
RUN npm run -s tool -- node tools/src/image-root.ts "$APP" /image

FROM scratch
COPY --from=build /image /
ENV PATH=/opt/toolchain/sbin:/opt/toolchain/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
USER 65532:65532
ENTRYPOINT ["node", "/app/main.js"]
