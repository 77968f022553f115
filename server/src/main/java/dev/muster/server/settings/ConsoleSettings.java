package dev.muster.server.settings;

/**
 * The settings of the console, checked.
 *
 * @param portStated whether the operator chose the port; a node does not fail for want of the default one
 */
public record ConsoleSettings(boolean enabled, int port, boolean portStated) {
    public static ConsoleSettings from(Settings settings) {
        return new ConsoleSettings(
                settings.flag(ConsoleSetting.ENABLED, true),
                settings.integer(ConsoleSetting.PORT, 1, 65535, 8080),
                settings.has(ConsoleSetting.PORT));
    }
}
