# This image has not been built or tried by the project. See docs/deployment.md.
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN node scripts/install.mjs && node scripts/build.mjs \
  && mkdir /packed && npm pack --ignore-scripts --pack-destination /packed

FROM node:22-bookworm-slim
# git is for sources and the marketplace, and Python for skills. Add the programs that your own skills need.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git python3 python3-pip tini \
  && rm -rf /var/lib/apt/lists/*
# `--build-arg DOCUMENT_TOOLS=on` adds the document tools, and fonts for Latin and Chinese text.
ARG DOCUMENT_TOOLS=off
RUN case "$DOCUMENT_TOOLS" in \
    off) ;; \
    on) apt-get update \
      && apt-get install --yes --no-install-recommends \
        libreoffice-writer libreoffice-calc libreoffice-impress pandoc poppler-utils poppler-data \
        imagemagick ffmpeg qpdf file unzip zip \
        fontconfig fonts-liberation fonts-dejavu-core fonts-crosextra-carlito fonts-crosextra-caladea \
        fonts-urw-base35 fonts-noto-cjk \
      && rm -rf /var/lib/apt/lists/* ;; \
    *) echo "DOCUMENT_TOOLS must be on or off" >&2; exit 1 ;; \
  esac
RUN --mount=from=build,source=/packed,target=/packed \
  npm install --global --ignore-scripts /packed/skillyard-*.tgz \
  && install --directory --owner=node --group=node /var/lib/skillyard
USER node
WORKDIR /var/lib/skillyard
ENV HOST=0.0.0.0 SKILLYARD_HOME=/var/lib/skillyard
EXPOSE 3000
# tini reaps what a skill's programs leave behind.
ENTRYPOINT ["tini", "--", "skillyard"]
CMD ["serve"]
