# From the top of the unpacked package:  docker build -f deploy/Dockerfile -t muster .
FROM eclipse-temurin:17-jre-noble

COPY bin /opt/muster/bin
COPY lib /opt/muster/lib
COPY deploy/entrypoint.sh /opt/muster/deploy/entrypoint.sh
RUN install -d -o 1000 -g 0 -m 0770 /home/nacos /home/nacos/conf /home/nacos/data

# The home and the default mode are those of Nacos's image, so its mounts and variables carry over.
# A node that listens beyond loopback asks every client for a login, unless NACOS_AUTH_ENABLE=false.
ENV PATH=/opt/muster/bin:$PATH
ENV MUSTER_HOME=/home/nacos
ENV MUSTER_BIND=0.0.0.0
ENV MODE=cluster

USER 1000:0
WORKDIR /home/nacos
VOLUME /home/nacos/data
EXPOSE 8848 9848 8080

# The main port opens last, once the node is ready. Connecting works whatever the context path and TLS settings are.
HEALTHCHECK --interval=10s --start-period=60s CMD ["bash", "-c", ": </dev/tcp/127.0.0.1/${NACOS_APPLICATION_PORT:-8848}"]
ENTRYPOINT ["/opt/muster/deploy/entrypoint.sh"]
