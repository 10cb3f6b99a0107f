FROM node:24.16.0-bookworm-slim
WORKDIR /app
# `npm install` writes the lock file.
COPY package.json package-lock.json ./
COPY vendor vendor
RUN npm ci --omit=dev --ignore-scripts && npm cache clean --force
COPY src src
USER 65532:65532
ENTRYPOINT ["node", "src/main.ts"]
