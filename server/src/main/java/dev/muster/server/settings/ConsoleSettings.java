package dev.muster.server.settings;

/** The settings of the console, checked. */
public record ConsoleSettings(int port) {
    static ConsoleSettings from(Settings settings) {
        return new ConsoleSettings(settings.integer(ConsoleSetting.PORT, 1, 65535, 8080));
    }
}
