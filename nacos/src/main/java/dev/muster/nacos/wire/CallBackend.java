package dev.muster.nacos.wire;

import dev.muster.cluster.Questions;
import dev.muster.locks.Locks;

/** What requests about the cluster, its connections and its locks act on. */
public record CallBackend(
        Members members,
        Questions questions,
        Connections connections,
        ClusterConnections clusterConnections,
        Operations operations,
        Locks locks) {}
