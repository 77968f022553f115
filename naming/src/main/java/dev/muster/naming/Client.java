package dev.muster.naming;

/**
 * A program that registers or subscribes at this node, as operators are shown it.
 *
 * @param connected whether it holds a connection, and is not merely an address that takes datagrams
 */
public record Client(String id, boolean connected, String ip, int port, String app, String agent) {}
