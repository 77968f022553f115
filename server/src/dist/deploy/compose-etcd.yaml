# Three nodes on one machine, for etcd's clients. In this folder of the unpacked package:
#   (umask 077; printf 'MUSTER_PEER_SECRET=%s\nMUSTER_ETCD_ROOT_PASSWORD=%s\n' "$(openssl rand -hex 32)" "$(openssl rand -hex 12)" >> .env)
#   docker compose -f compose-etcd.yaml up --build --wait
#   etcdctl --user root member list
# The ports are published on loopback; set PUBLISH_ON=0.0.0.0 to open them to the network.
# The nodes advertise their service names, so `etcdctl --cluster` works from a container on their network.
name: muster-etcd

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
  healthcheck:
    test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/2379"]
  environment:
    ETCD_DATA_DIR: /home/nacos
    ETCD_LISTEN_CLIENT_URLS: http://0.0.0.0:2379
    ETCD_LISTEN_PEER_URLS: http://0.0.0.0:2380
    ETCD_INITIAL_CLUSTER: etcd1=http://etcd1:2380,etcd2=http://etcd2:2380,etcd3=http://etcd3:2380
    ETCD_INITIAL_CLUSTER_STATE: new
    ETCD_INITIAL_CLUSTER_TOKEN: etcd-cluster
    # The two settings that etcd does not have.
    MUSTER_PEER_SECRET: ${MUSTER_PEER_SECRET:?set it to long random text, the secret that the nodes share}
    MUSTER_ETCD_ROOT_PASSWORD: ${MUSTER_ETCD_ROOT_PASSWORD:?set it to the password of the user root}
    JAVA_OPTS: -Xmx512m

services:
  etcd1:
    <<: *node
    command:
      - etcd
      - --name=etcd1
      - --advertise-client-urls=http://etcd1:2379
      - --initial-advertise-peer-urls=http://etcd1:2380
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:2379:2379
    volumes:
      - data1:/home/nacos/data
  etcd2:
    <<: *node
    command:
      - etcd
      - --name=etcd2
      - --advertise-client-urls=http://etcd2:2379
      - --initial-advertise-peer-urls=http://etcd2:2380
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:22379:2379
    volumes:
      - data2:/home/nacos/data
  etcd3:
    <<: *node
    command:
      - etcd
      - --name=etcd3
      - --advertise-client-urls=http://etcd3:2379
      - --initial-advertise-peer-urls=http://etcd3:2380
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:32379:2379
    volumes:
      - data3:/home/nacos/data

volumes:
  data1:
  data2:
  data3:
