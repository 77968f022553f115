package dev.muster.zookeeper.acl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import javax.security.auth.x500.X500Principal;

/** A name in a scheme, as a client has it and as an ACL entry asks for it. */
public record Identity(String scheme, String id) {
    public static final String DIGEST = "digest";
    public static final String IP = "ip";
    public static final String SASL = "sasl";
    public static final String X509 = "x509";
    public static final Identity ANYONE = new Identity("world", "anyone");
    /** Passes every ACL. */
    public static final Identity SUPER = new Identity("super", "");

    /** The time to parse a name can grow with the square of its length, and the log would wait for it. */
    private static final int LONGEST_SUBJECT = 4096;

    /** From "user:password". SHA-1 is what ZooKeeper's clients put in their ACLs. */
    public static Identity digestOf(String login) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-1").digest(login.getBytes(UTF_8));
            return new Identity(
                    DIGEST, login.split(":", 2)[0] + ":" + Base64.getEncoder().encodeToString(hash));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform has SHA-1", e);
        }
    }

    /** The id, less a digest's hash. */
    public String user() {
        return scheme.equals(DIGEST) ? id.split(":", 2)[0] : id;
    }

    /** Whether the scheme "auth" in a new ACL stands for it. */
    boolean isLogin() {
        return scheme.equals(DIGEST) || scheme.equals(SASL) || scheme.equals(X509);
    }

    /** Whether an ACL may name it. */
    boolean isValid() {
        return switch (scheme) {
            case DIGEST -> id.split(":", 0).length == 2;
            case IP -> Subnet.parse(id) != null;
            case SASL -> id.indexOf('@') < 0 || id.matches("[^/@]*+(/[^/@]*+)?@[^/@]*+");
            case X509 -> id.length() <= LONGEST_SUBJECT && isDistinguishedName();
            default -> equals(ANYONE);
        };
    }

    private boolean isDistinguishedName() {
        try {
            var unused = new X500Principal(id);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
