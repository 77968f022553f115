package dev.muster.acceptance.history.nacos;

/** One config, or one persistent instance. */
record Target(String prefix, Kind kind, int number) {
    enum Kind {
        CONFIG,
        INSTANCE,
        /** An instance that is registered once and then left alone, so that losing it always shows. */
        ENTRY
    }

    String key() {
        return service() + "-" + number;
    }

    String service() {
        return prefix + "-" + kind;
    }

    String ip() {
        return "127.%d.%d.%d".formatted(1 + (number >> 16), (number >> 8) & 255, number & 255);
    }
}
