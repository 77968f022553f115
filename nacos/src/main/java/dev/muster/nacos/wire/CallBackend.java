package dev.muster.nacos.wire;

import dev.muster.cluster.Questions;

/** What requests about the cluster and its connections act on. */
public record CallBackend(Members members, Questions questions) {}
