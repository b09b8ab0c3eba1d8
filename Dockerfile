FROM python:3.14-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN python -m venv /opt/interlock \
    && /opt/interlock/bin/pip install --no-cache-dir --constraint constraints.txt '.[otel]'

FROM python:3.14-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data interlock \
    && install --directory --owner interlock --group interlock --mode 0700 /data
COPY --from=build /opt/interlock /opt/interlock
ENV PATH=/opt/interlock/bin:$PATH \
    INTERLOCK_DATA=/data \
    INTERLOCK_LISTEN=0.0.0.0:8420
# By number, so that Kubernetes can see that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8420
# server.json names the port in use. Unlike urllib, http.client ignores proxy variables.
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s CMD python -c "import http.client, json, os; \
note = json.load(open(os.environ['INTERLOCK_DATA'] + '/server.json')); \
link = http.client.HTTPConnection(note['url'].removeprefix('http://')); \
link.request('GET', '/healthz'); \
raise SystemExit(link.getresponse().status != 200)"
ENTRYPOINT ["interlock"]
CMD ["serve"]
