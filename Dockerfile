ARG BASE=node:24-slim

FROM $BASE AS dependencies
ARG NPM_CONFIG_REGISTRY
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# Pods use a ClickHouse server, and the embedded engine weighs over 500 MB.
RUN npm uninstall chdb --package-lock-only --no-audit --no-fund && npm ci --omit=dev --no-audit --no-fund
# onnxruntime-node brings its binaries for every platform.
RUN find node_modules/onnxruntime-node/bin -mindepth 3 -maxdepth 3 ! -path "*/linux/$(node -p process.arch)" -exec rm -r {} +
# Each OCR language also comes in an older form, and tesseract.js with copies of its engine for browsers.
RUN rm -r node_modules/@tesseract.js-data/*/4.0.0 node_modules/tesseract.js-core/*.wasm.js

FROM dependencies AS build
ARG NPM_CONFIG_REGISTRY
RUN npm install --no-audit --no-fund
COPY . /source
RUN npx tsc -p /source/tsconfig.build.json --outDir /app/dist && chmod +x /app/dist/cli/main.js

FROM $BASE
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY package.json LICENSE ./
COPY models models
COPY web/assets web/assets
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/docai
ENV NODE_ENV=production DOCAI_MODELS_DIR=/app/embedding-models DOCAI_MODELS_DOWNLOAD=false
# "english multilingual" adds 460 MiB. A further OCR language is named as in "english ocr-tur", and npm fetches it.
ARG MODELS=english
ARG NPM_CONFIG_REGISTRY
ARG HF_ENDPOINT
# The token is a secret and not an argument, because the image's history shows arguments.
RUN --mount=type=secret,id=HF_TOKEN HF_TOKEN="$(cat /run/secrets/HF_TOKEN 2>/dev/null)" NPM_CONFIG_CACHE=/tmp/npm docai models pull $MODELS && rm -rf /tmp/npm
# The user "node", by number: Kubernetes cannot check a name against runAsNonRoot.
USER 1000:1000
ENTRYPOINT ["docai"]
