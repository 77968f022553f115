package dev.muster.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cluster.PeerSecret;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets a command prove that it holds the node's secret without sending it: it fetches a challenge, and signs that
 * together with its request. A challenge counts once, within a minute. Any thread.
 */
public final class Challenges {
    public static final String CHALLENGE_HEADER = "Muster-Challenge";
    public static final String PROOF_HEADER = "Muster-Proof";

    /** Holds the {@link #digest} of a body, which is signed by being in the query. */
    public static final String BODY_PARAMETER = "sha256";

    private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final PeerSecret secret;
    /** Marks a challenge as this run's, so that nothing need be kept of those that strangers ask for. */
    private final PeerSecret issuer =
            new PeerSecret("challenge", UUID.randomUUID().toString());

    private final Map<String, Long> usedAtNanos = new LinkedHashMap<>();

    Challenges(PeerSecret secret) {
        this.secret = secret;
    }

    /** Signs {@code uri}, which is the path and query as they are sent. */
    public static String proof(PeerSecret secret, String challenge, String uri) {
        return HexFormat.of().formatHex(secret.sign((challenge + " " + uri).getBytes(UTF_8)));
    }

    public static String digest(byte[] body) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(body));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    String issue() {
        return marked(System.nanoTime() + "." + UUID.randomUUID());
    }

    boolean accepts(@Nullable String challenge, @Nullable String proof, String uri) {
        if (challenge == null || proof == null || !isEqual(proof(secret, challenge, uri), proof)) return false;
        String text = challenge.substring(0, Math.max(0, challenge.lastIndexOf('.')));
        return isEqual(marked(text), challenge)
                && useUp(challenge, Long.parseLong(text.substring(0, text.indexOf('.'))));
    }

    private synchronized boolean useUp(String challenge, long issuedNanos) {
        long now = System.nanoTime();
        Iterator<Long> oldestFirst = usedAtNanos.values().iterator();
        while (oldestFirst.hasNext() && now - oldestFirst.next() > LIFE_NANOS) oldestFirst.remove();
        return now - issuedNanos <= LIFE_NANOS && usedAtNanos.putIfAbsent(challenge, now) == null;
    }

    private String marked(String text) {
        return text + "." + proof(issuer, text, "");
    }

    private static boolean isEqual(String one, String other) {
        return MessageDigest.isEqual(one.getBytes(UTF_8), other.getBytes(UTF_8));
    }
}
