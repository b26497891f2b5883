FROM node:22-slim AS page
WORKDIR /src/web
COPY web/package.json web/package-lock.json web/.npmrc ./
RUN npm ci --no-audit --no-fund
COPY web/ ./
RUN npm run build

FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml setup.py constraints.txt README.md ./
COPY domain/ domain/
COPY services/ services/
COPY workers/ workers/
COPY cli/ cli/
COPY plugins/ plugins/
COPY forwards/ forwards/
COPY pytest_plugin/ pytest_plugin/
COPY --from=page /src/services/api/page/ services/api/page/
RUN python -m venv /opt/scorelog \
    && /opt/scorelog/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/scorelog /opt/scorelog
RUN useradd --uid 10001 --create-home scorelog && install -d -o scorelog /data
USER scorelog
ENV PATH=/opt/scorelog/bin:$PATH SCORELOG_DATA=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["scorelog", "serve", "--host", "0.0.0.0"]
