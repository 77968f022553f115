# Three nodes on one machine. In this folder of the unpacked package:
#   (umask 077; printf 'NACOS_AUTH_IDENTITY_VALUE=%s\nMUSTER_ADMIN_PASSWORD=%s\n' "$(openssl rand -hex 32)" "$(openssl rand -hex 12)" > .env)
#   docker compose up --build --wait
# The ports are published on loopback; set PUBLISH_ON=0.0.0.0 to open them to the network.
name: muster

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-environment: &environment
  MODE: cluster
  NACOS_SERVERS: muster1:8848 muster2:8848 muster3:8848
  NACOS_AUTH_ENABLE: "true"
  NACOS_AUTH_IDENTITY_KEY: muster
  NACOS_AUTH_IDENTITY_VALUE: ${NACOS_AUTH_IDENTITY_VALUE:?set it to long random text, the secret that the nodes share}
  MUSTER_ADMIN_PASSWORD: ${MUSTER_ADMIN_PASSWORD:?set it to the first password of the user nacos}
  JVM_XMX: 512m

services:
  muster1:
    <<: *node
    environment:
      <<: *environment
      NACOS_SERVER_IP: muster1
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:8848:8848
      - ${PUBLISH_ON:-127.0.0.1}:9848:9848
      - ${PUBLISH_ON:-127.0.0.1}:8080:8080
    volumes:
      - data1:/home/nacos/data
  muster2:
    <<: *node
    environment:
      <<: *environment
      NACOS_SERVER_IP: muster2
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:8858:8848
      - ${PUBLISH_ON:-127.0.0.1}:9858:9848
      - ${PUBLISH_ON:-127.0.0.1}:8081:8080
    volumes:
      - data2:/home/nacos/data
  muster3:
    <<: *node
    environment:
      <<: *environment
      NACOS_SERVER_IP: muster3
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:8868:8848
      - ${PUBLISH_ON:-127.0.0.1}:9868:9848
      - ${PUBLISH_ON:-127.0.0.1}:8082:8080
    volumes:
      - data3:/home/nacos/data

volumes:
  data1:
  data2:
  data3:
