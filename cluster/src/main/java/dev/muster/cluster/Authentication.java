package dev.muster.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.muster.cluster.AddressStatus.State;
import io.netty.buffer.ByteBuf;
import java.security.MessageDigest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One end of the mutual challenge and response that opens a connection. Every step has a fixed size, so a stranger
 * gets nothing parsed or allocated. The dialler proves itself first, so connecting to a node yields nothing to guess
 * the secret against.
 *
 * <pre>
 * dialler:  greeting, challenge          answerer: greeting, challenge
 * dialler:  proof                        answerer: proof, or zeros to say that the dialler's was wrong
 * </pre>
 */
final class Authentication {
    static final String GREETING = "MUSTER1\n";
    static final int TOKEN_BYTES = 32;

    private final PeerSecret secret;
    private final boolean dialler;
    private final Consumer<byte[]> out;
    private final byte[] ownChallenge = RandomIds.bytes(TOKEN_BYTES);
    private byte @Nullable [] theirChallenge;

    Authentication(PeerSecret secret, boolean dialler, Consumer<byte[]> out) {
        this.secret = secret;
        this.dialler = dialler;
        this.out = out;
    }

    void start() {
        if (dialler) {
            greet();
        }
    }

    /**
     * Takes as many steps as have arrived, and returns whether the other end is now proved.
     *
     * @throws DialException if it never will be
     */
    boolean advance(ByteBuf in) {
        if (theirChallenge == null) {
            int seen = Math.min(in.readableBytes(), GREETING.length());
            if (!GREETING.startsWith(in.toString(in.readerIndex(), seen, US_ASCII))) {
                throw new DialException(
                        State.NOT_MUSTER,
                        "what answers on the peer port is not a Muster node, or speaks TLS; " + DialException.TLS_HINT);
            }
            if (in.readableBytes() < GREETING.length() + TOKEN_BYTES) {
                return false;
            }
            theirChallenge = token(in.skipBytes(GREETING.length()));
            if (dialler) {
                out.accept(proof(true, theirChallenge));
            } else {
                greet();
            }
        }
        if (in.readableBytes() < TOKEN_BYTES) {
            return false;
        }
        boolean proved = MessageDigest.isEqual(token(in), proof(!dialler, theirChallenge));
        if (!dialler) {
            out.accept(proved ? proof(false, theirChallenge) : new byte[TOKEN_BYTES]);
        }
        if (!proved) {
            throw new DialException(
                    State.WRONG_SECRET,
                    "the secret differs: nacos.core.auth.server.identity.key and"
                            + " nacos.core.auth.server.identity.value must be the same on every node");
        }
        return true;
    }

    private void greet() {
        out.accept(GREETING.getBytes(US_ASCII));
        out.accept(ownChallenge);
    }

    private byte[] proof(boolean byDialler, byte[] theirs) {
        return dialler ? secret.proof(byDialler, ownChallenge, theirs) : secret.proof(byDialler, theirs, ownChallenge);
    }

    private static byte[] token(ByteBuf in) {
        byte[] token = new byte[TOKEN_BYTES];
        in.readBytes(token);
        return token;
    }
}
