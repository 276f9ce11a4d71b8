# Build from the repository's root: docker build -f docker/Dockerfile -t graphengine .
FROM python:3.12-slim-bookworm AS base
ENV PATH=/opt/venv/bin:$PATH \
    HF_HOME=/opt/models/huggingface \
    GRAPHENGINE_CACHE=/opt/models/graphengine \
    PYTHONUNBUFFERED=1

FROM base AS build
# The default torch brings gigabytes of CUDA libraries, which nothing here uses.
ARG TORCH_BACKEND=cpu
WORKDIR /source
COPY requirements.lock .
RUN pip install --no-cache-dir --constraint requirements.lock uv \
    && python -m venv /opt/venv \
    && uv pip install --no-cache --python /opt/venv/bin/python --torch-backend "$TORCH_BACKEND" \
        --no-deps --constraint requirements.lock torch
COPY . .
RUN pip install --no-cache-dir --constraint requirements.lock ".[all]" \
    && graphengine models \
    && chmod -R a+rX /opt/models

FROM base
RUN useradd --uid 10001 --create-home graphengine \
    && install --directory --owner graphengine /data
COPY --from=build /opt/venv /opt/venv
COPY --from=build /opt/models /opt/models
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["graphengine"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000", "--keys", "/run/secrets/keys"]
