FROM python:3.11-slim

RUN --mount=type=bind,target=/source,rw \
    pip install --no-cache-dir -c /source/constraints.txt "/source[postgres]"
RUN useradd --create-home threadkeep && install -d -o threadkeep -m 700 /data

USER threadkeep
# The encoders are downloaded on first use, and kept in the volume with the database.
ENV THREADKEEP_DB=/data/threadkeep.db THREADKEEP_CACHE=/data/cache HF_HOME=/data/downloads
VOLUME /data
EXPOSE 8001
ENTRYPOINT ["threadkeep"]
CMD ["serve", "--host", "0.0.0.0", "--log-requests"]
