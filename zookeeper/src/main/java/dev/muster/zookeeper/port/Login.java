package dev.muster.zookeeper.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.zookeeper.acl.Caller;
import dev.muster.zookeeper.acl.Identity;
import dev.muster.zookeeper.wire.Body;
import dev.muster.zookeeper.wire.Code;
import dev.muster.zookeeper.wire.JuteInput;
import dev.muster.zookeeper.wire.Load;
import dev.muster.zookeeper.wire.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.Objects;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.apache.zookeeper.proto.AuthPacket;
import org.apache.zookeeper.proto.GetSASLRequest;
import org.apache.zookeeper.proto.SetSASLResponse;
import org.jspecify.annotations.Nullable;

/** The identities that a connection has gathered, and whether any of them lets it in. */
final class Login {
    /** They travel with each write. */
    private static final int MAX_IDENTITY_BYTES = 8 << 10;

    private final Shared shared;
    private final Users users;
    private final byte[] sessionPassword;
    private Caller caller = Caller.NOBODY;
    private boolean admitted;
    private boolean superUser;
    private boolean certified;
    private @Nullable SaslServer sasl;

    Login(Shared shared, byte[] sessionPassword, InetAddress client, @Nullable SSLSession tls) {
        this.shared = shared;
        this.sessionPassword = sessionPassword;
        users = shared.options.users();
        admitted = !users.required();
        caller = caller.with(new Identity(Identity.IP, client.getHostAddress()));
        try {
            if (tls != null)
                vouchFor(new Identity(Identity.X509, tls.getPeerPrincipal().getName()));
            certified = tls != null;
        } catch (SSLPeerUnverifiedException e) {
            // The port does not insist on a certificate.
        }
    }

    Caller caller() {
        return caller;
    }

    boolean isAdmitted() {
        return admitted;
    }

    boolean isSuper() {
        return superUser;
    }

    Body auth(JuteInput in) throws IOException {
        AuthPacket packet = in.read(new AuthPacket());
        byte[] proof = Objects.requireNonNullElse(packet.getAuth(), new byte[0]);
        boolean passed = switch (JuteInput.given(packet.getScheme())) {
            case Identity.DIGEST -> digest(new String(proof, UTF_8));
            case Identity.IP -> true;
            case Identity.X509 -> certified;
            case Load.SCHEME -> peer(proof);
            default -> false;
        };
        if (!passed) throw new Refusal(Code.AUTH_FAILED);
        return Body.NONE;
    }

    private boolean digest(String login) {
        Identity identity = Identity.digestOf(login);
        Caller more = caller.with(identity);
        if (more.encoded().size() > MAX_IDENTITY_BYTES) return false;
        caller = more;
        String password = users.passwords().get(identity.user());
        if (password != null
                && same(
                        identity.id(),
                        Identity.digestOf(identity.user() + ":" + password).id())) admitted = true;
        if (users.superDigest() != null && same(identity.id(), users.superDigest())) makeSuper();
        return true;
    }

    private static boolean same(String given, String secret) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    private boolean peer(byte[] proof) {
        boolean proved = MessageDigest.isEqual(proof, Load.proof(shared.secret, sessionPassword));
        if (proved) makeSuper();
        return proved;
    }

    /** One round of DIGEST-MD5. The protocol and server names are those that ZooKeeper's clients have built in. */
    Body sasl(JuteInput in) throws IOException {
        byte[] token = Objects.requireNonNullElse(in.read(new GetSASLRequest()).getToken(), new byte[0]);
        if (sasl == null) sasl = Sasl.createSaslServer("DIGEST-MD5", "zookeeper", "zk-sasl-md5", null, this::answer);
        if (sasl == null || sasl.isComplete()) throw new Refusal(Code.AUTH_FAILED);
        byte[] challenge;
        try {
            challenge = sasl.evaluateResponse(token);
        } catch (RuntimeException garbled) {
            throw new SaslException("the token cannot be read", garbled);
        }
        if (sasl.isComplete()) vouchFor(new Identity(Identity.SASL, sasl.getAuthorizationID()));
        return Body.of(new SetSASLResponse(challenge));
    }

    private void answer(Callback[] callbacks) {
        String password = null;
        for (Callback callback : callbacks) {
            if (callback instanceof NameCallback name) {
                password = users.passwords().get(name.getDefaultName());
            } else if (callback instanceof PasswordCallback asked && password != null) {
                asked.setPassword(password.toCharArray());
            } else if (callback instanceof AuthorizeCallback authorize) {
                // Whoever the client asks to act as, it is who it has proved to be.
                authorize.setAuthorized(true);
                authorize.setAuthorizedID(authorize.getAuthenticationID());
            }
        }
    }

    private void vouchFor(Identity identity) {
        caller = caller.with(identity);
        admitted = true;
        if (identity.id().equals(users.superUser())) makeSuper();
    }

    private void makeSuper() {
        caller = caller.with(Identity.SUPER);
        admitted = true;
        superUser = true;
    }
}
