package dev.muster.acceptance.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.acceptance.harness.Http;
import dev.muster.acceptance.harness.Reply;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Zips, given as name, content, name, content. */
final class Zips {
    private Zips() {}

    static byte[] of(Object... entries) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (int i = 0; i < entries.length; i += 2) {
                zip.putNextEntry(new ZipEntry((String) entries[i]));
                zip.write(entries[i + 1] instanceof byte[] raw ? raw : ((String) entries[i + 1]).getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    static Map<String, String> read(byte[] zip) throws IOException {
        Map<String, String> entries = new LinkedHashMap<>();
        try (var in = new ZipInputStream(new ByteArrayInputStream(zip))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry())
                entries.put(entry.getName(), new String(in.readAllBytes(), UTF_8));
        }
        return entries;
    }

    static Reply upload(Http http, String pathAndQuery, byte[] zip) throws IOException {
        var form = new ByteArrayOutputStream();
        form.write("--cut-here\r\nContent-Disposition: form-data; name=\"file\"; filename=\"导出.zip\"\r\n\r\n"
                .getBytes(UTF_8));
        form.write(zip);
        form.write("\r\n--cut-here--\r\n".getBytes(UTF_8));
        return http.postBody(pathAndQuery, "multipart/form-data; boundary=cut-here", form.toByteArray());
    }
}
