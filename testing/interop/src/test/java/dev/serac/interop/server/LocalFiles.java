package dev.serac.interop.server;

import java.io.File;
import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Local files for Apache Iceberg's client, without Hadoop. */
public final class LocalFiles implements FileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public InputFile newInputFile(String location) {
        return Files.localInput(fileAt(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return Files.localOutput(fileAt(location));
    }

    @Override
    public void deleteFile(String location) {
        fileAt(location).delete();
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private static File fileAt(String location) {
        return new File(location.replaceFirst("^file:", ""));
    }
}
