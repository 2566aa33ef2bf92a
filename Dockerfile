FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/mailroom \
    && /opt/mailroom/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim-bookworm
COPY --from=build /opt/mailroom /opt/mailroom
RUN useradd --create-home mailroom && install -d -o mailroom /data /cache
USER mailroom
ENV PATH=/opt/mailroom/bin:$PATH MAILROOM_HOME=/data MAILROOM_CACHE=/cache PYTHONUNBUFFERED=1
VOLUME ["/data", "/cache"]
EXPOSE 8000
CMD ["mailroom", "up", "--host", "0.0.0.0"]
