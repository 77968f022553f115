package dev.muster.sql.jdbc;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Turns the parameters of MySQL's own driver into those of MariaDB's. Only what concerns reaching the server is passed
 * on: the rest tunes a driver that is not here, or would change what our statements mean.
 */
final class ConnectorJ {
    private static final String PREFERRED = "preferred";
    private static final List<String> PASSED_ON = List.of(
            "user",
            "password",
            "connectTimeout",
            "socketTimeout",
            "tcpKeepAlive",
            "useCompression",
            "createDatabaseIfNotExist",
            "sessionVariables",
            "allowPublicKeyRetrieval",
            "serverRsaPublicKeyFile",
            "serverSslCert",
            "trustCertificateKeyStoreUrl",
            "trustCertificateKeyStorePassword",
            "trustCertificateKeyStoreType",
            "clientCertificateKeyStoreUrl",
            "clientCertificateKeyStorePassword",
            "clientCertificateKeyStoreType");
    private static final Map<String, String> RENAMED = Map.of(
            "tlsVersions", "enabledSslProtocolSuites",
            "enabledTLSProtocols", "enabledSslProtocolSuites",
            "tlsCiphersuites", "enabledSslCipherSuites",
            "enabledSSLCipherSuites", "enabledSslCipherSuites");

    private ConnectorJ() {}

    static Map<String, String> translate(Map<String, String> parameters) {
        Map<String, String> given = anyCase(parameters);
        Map<String, String> options = new HashMap<>();
        for (String name : PASSED_ON) if (given.containsKey(name)) options.put(name, given.get(name));
        RENAMED.forEach((theirs, ours) -> {
            if (given.containsKey(theirs)) options.put(ours, given.get(theirs));
        });
        options.put(
                "sslMode",
                switch (tlsMode(given)) {
                    case "disabled", "disable" -> "disable";
                    case PREFERRED, "required", "trust" -> "trust";
                    case "verify_ca" -> "verify-ca";
                    case "verify_identity", "verify_full" -> "verify-full";
                    default ->
                        throw new IllegalArgumentException(
                                "has an sslMode other than DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY");
                });
        // A batch is then one round trip of single statements, and the server cannot ask for a local file.
        options.put("allowLocalInfile", "false");
        options.put("useBulkStmtsForInserts", "false");
        // Parsing is a third of what our queries cost. The server limits how many its clients may prepare in all.
        options.put("useServerPrepStmts", "true");
        options.put("prepStmtCacheSize", "50");
        return options;
    }

    /** Whether a server without TLS is to be reached without it. MariaDB's driver has no such mode. */
    static boolean prefersTls(Map<String, String> parameters) {
        return tlsMode(anyCase(parameters)).equals(PREFERRED);
    }

    private static String tlsMode(Map<String, String> given) {
        String mode = given.get("sslMode");
        if (mode != null) return mode.toLowerCase(Locale.ROOT).replace('-', '_');
        if (!isOn(given.getOrDefault("useSSL", "true"))) return "disabled";
        if (isOn(given.getOrDefault("verifyServerCertificate", "false"))) return "verify_ca";
        return isOn(given.getOrDefault("requireSSL", "false")) ? "required" : PREFERRED;
    }

    private static boolean isOn(String value) {
        return value.equalsIgnoreCase("true") || value.equalsIgnoreCase("yes") || value.equals("1");
    }

    private static Map<String, String> anyCase(Map<String, String> parameters) {
        Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        given.putAll(parameters);
        return given;
    }
}
