package dev.serac.server.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.serac.error.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * The server's identity for TLS.
 *
 * @param certificates the server's first, and then those that signed it
 */
public record PemFiles(Path certificates, Path key) {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

    public SSLContext load() {
        try {
            Certificate[] chain = chain();
            PrivateKey secret = keyFor(chain[0].getPublicKey());
            char[] noPassword = {};
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("serac", secret, noPassword, chain);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, noPassword);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new InvalidInputException("Cannot set up TLS with " + certificates + ": " + e.getMessage() + ".", e);
        }
    }

    private Certificate[] chain() throws CertificateException {
        List<Certificate> chain = new ArrayList<>();
        for (MatchResult block : blocksOf(certificates)) {
            if (block.group(1).equals("CERTIFICATE")) {
                chain.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(block.group().getBytes(ISO_8859_1))));
            }
        }
        if (chain.isEmpty()) {
            throw new InvalidInputException(
                    certificates + " has no BEGIN CERTIFICATE. Give the certificate in PEM form.");
        }
        return chain.toArray(Certificate[]::new);
    }

    private PrivateKey keyFor(PublicKey owner) {
        MatchResult block = blocksOf(key).stream()
                .filter(found -> found.group(1).equals("PRIVATE KEY"))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(key + " has no BEGIN PRIVATE KEY. Convert a key of another"
                        + " form, or an encrypted one, with: openssl pkcs8 -topk8 -nocrypt -in " + key));
        String mismatch = key + " is not the key of the first certificate in " + certificates + ".";
        try {
            PrivateKey secret = KeyFactory.getInstance(owner.getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(block.group(2))));
            if (!arePair(secret, owner)) {
                throw new InvalidInputException(mismatch);
            }
            return secret;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new InvalidInputException(mismatch, e);
        }
    }

    /** Otherwise the server would start, and every handshake fail. */
    private static boolean arePair(PrivateKey secret, PublicKey owner) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (owner.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> owner.getAlgorithm();
                });
        signature.initSign(secret);
        signature.update((byte) 1);
        byte[] signed = signature.sign();
        signature.initVerify(owner);
        signature.update((byte) 1);
        return signature.verify(signed);
    }

    private static List<MatchResult> blocksOf(Path file) {
        try {
            return BLOCK.matcher(Files.readString(file, ISO_8859_1)).results().toList();
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + file + ". Check that it exists, and its permissions.", e);
        }
    }
}
