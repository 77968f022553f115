package dev.muster.server.settings;

import dev.muster.nacos.NacosPorts;
import java.io.IOException;
import java.util.List;

/** The settings of the client and peer ports, checked. */
public record PortSettings(NacosPorts nacos) {
    static PortSettings from(Home home, Settings settings, List<String> boundAddresses) throws IOException {
        return new PortSettings(new NacosPorts(boundAddresses, Addresses.mainPort(settings), contextPath(settings)));
    }

    private static String contextPath(Settings settings) {
        String path = ("/" + settings.text(PortSetting.CONTEXT_PATH, "nacos") + "/").replaceAll("/+", "/");
        if (!path.matches("[\\w./-]+")) throw settings.wrong(PortSetting.CONTEXT_PATH, "must be a path such as /nacos");
        return path.substring(0, path.length() - 1);
    }
}
