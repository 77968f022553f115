package dev.muster.acceptance.zookeeper;

/** The service of {@link DubboApplication}. */
public interface Echo {
    String echo(String text);
}
