package dev.muster.server.settings;

import java.util.List;

/** The settings of authentication, checked. */
public record AccessSettings() {
    static AccessSettings from(Settings settings, List<String> boundAddresses) {
        if (settings.word(AccessSetting.AUTH_ENABLED, "false", "true").equals("true")) {
            throw settings.wrong(
                    AccessSetting.AUTH_ENABLED, "this Muster has no authentication; set it to false to run without");
        }
        return new AccessSettings();
    }
}
