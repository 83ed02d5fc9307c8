# From the checkout's root: docker build -f deploy/Dockerfile -t minepot .
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/minepot && /opt/minepot/bin/pip install --no-cache-dir '/source[tls]'

FROM python:3.13-slim
COPY --from=build /opt/minepot /opt/minepot
COPY deploy/minepot.toml /etc/minepot/minepot.toml
RUN install -d -m 700 -o 10001 -g 10001 /data
ENV PATH=/opt/minepot/bin:$PATH
USER 10001:10001
VOLUME /data
EXPOSE 18766
HEALTHCHECK CMD ["python", "-c", "from http.client import HTTPConnection as C; c = C('127.0.0.1', 18767); c.request('GET', '/health'); assert c.getresponse().status == 200"]
# Docker logs all output, so the host link is left to `minepot admin link`.
ENTRYPOINT ["minepot", "serve", "--config", "/etc/minepot/minepot.toml", "--data", "/data", "--metrics-port", "18767", "--no-show-key"]
