package dev.muster.server.settings;

/**
 * The settings of the console, checked.
 *
 * @param portStated whether the operator chose the port; a node does not fail for want of the default one
 */
public record ConsoleSettings(boolean enabled, int port, boolean portStated) {
    public static ConsoleSettings from(Settings settings) {
        return new ConsoleSettings(
                settings.flag(Setting.CONSOLE_ENABLED, true),
                settings.integer(Setting.CONSOLE_PORT, 1, 65535, 8080),
                settings.has(Setting.CONSOLE_PORT));
    }
}
