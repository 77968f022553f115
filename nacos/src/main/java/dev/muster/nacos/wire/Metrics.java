package dev.muster.nacos.wire;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Knows who has figures for a scrape. Parts keep their own counters, and are asked only then. Any thread. */
public final class Metrics {
    private final List<Source> sources = new CopyOnWriteArrayList<>();

    public interface Source {
        /** Called on a worker thread. Must not wait for a peer or a database. */
        void report(Sheet sheet);
    }

    /** Takes figures. Labels are names and values in turn, and a value is never a client's text. */
    public interface Sheet {
        void gauge(String name, String help, double value, String... labels);

        /** The name ends in {@code _total}. */
        void counter(String name, String help, long value, String... labels);

        default void flag(String name, String help, boolean value, String... labels) {
            gauge(name, help, value ? 1 : 0, labels);
        }

        default void quota(String quota, long usedBytes, long limitBytes) {
            gauge("muster_quota_used_bytes", "What counts against a quota.", (double) usedBytes, "quota", quota);
            gauge("muster_quota_limit_bytes", "Where writes are refused.", (double) limitBytes, "quota", quota);
        }
    }

    public void add(Source source) {
        sources.add(source);
    }

    public void report(Sheet sheet) {
        for (Source source : sources) source.report(sheet);
    }
}
