package dev.muster.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cluster.PeerSecret;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Lets a command prove that it holds the node's secret without sending it: it fetches a challenge, and signs that
 * together with its request. A challenge counts once. Any thread.
 */
public final class Challenges {
    public static final String CHALLENGE_HEADER = "Muster-Challenge";
    public static final String PROOF_HEADER = "Muster-Proof";

    /** Holds the {@link #digest} of a body, which is signed by being in the query. */
    public static final String BODY_PARAMETER = "sha256";

    private static final int MAX_OPEN = 4096;

    private final PeerSecret secret;
    private final Set<String> open = new LinkedHashSet<>();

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

    synchronized String issue() {
        if (open.size() >= MAX_OPEN) open.remove(open.iterator().next());
        String challenge = UUID.randomUUID().toString();
        open.add(challenge);
        return challenge;
    }

    synchronized boolean accepts(@Nullable String challenge, @Nullable String proof, String uri) {
        return challenge != null
                && proof != null
                && open.remove(challenge)
                && MessageDigest.isEqual(proof(secret, challenge, uri).getBytes(UTF_8), proof.getBytes(UTF_8));
    }
}
