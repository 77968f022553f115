package dev.muster.access.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/**
 * A token as it was read, signed or not. Only this class names the library, which so loads at the first login.
 *
 * @param stamp ties the token to a password hash; a token from Nacos has none
 */
@SuppressWarnings("JavaUtilDate") // The library's type.
record Jwt(
        SignedJWT signed,
        String subject,
        long expiresMs,
        @Nullable String stamp) {
    private static final String STAMP = "stamp";

    static String sign(String subject, long expiresMs, String stamp, byte[] key) {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.HS256),
                new JWTClaimsSet.Builder()
                        .subject(subject)
                        .expirationTime(new Date(expiresMs))
                        .claim(STAMP, stamp)
                        .build());
        try {
            jwt.sign(new MACSigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException("every token key has 256 bits or more", e);
        }
        return jwt.serialize();
    }

    /** Null unless it has the form of a token. */
    static @Nullable Jwt parse(String token) {
        try {
            SignedJWT signed = SignedJWT.parse(token);
            JWTClaimsSet claims = signed.getJWTClaimsSet();
            if (claims.getSubject() == null || claims.getExpirationTime() == null) return null;
            return new Jwt(
                    signed, claims.getSubject(), claims.getExpirationTime().getTime(), claims.getStringClaim(STAMP));
        } catch (ParseException | RuntimeException e) {
            // The library lets some malformed headers through as unchecked exceptions.
            return null;
        }
    }

    boolean isSignedWith(byte[] key) {
        try {
            return signed.verify(new MACVerifier(key));
        } catch (JOSEException notAnHmac) {
            return false;
        }
    }
}
