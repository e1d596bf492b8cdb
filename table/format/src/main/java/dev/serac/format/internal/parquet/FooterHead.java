package dev.serac.format.internal.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Reads a footer up to its schema and row count. They come first, and the row groups after them are most of it. */
final class FooterHead extends Util.FileMetaDataConsumer {
    /** Stops the parser, which has no other way to. */
    private static final class Complete extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Complete() {
            super(null, null, false, false);
        }
    }

    private final FileMetaData head = new FileMetaData();

    private FooterHead() {}

    static FileMetaData read(InputStream footer) throws IOException {
        FooterHead reader = new FooterHead();
        try {
            Util.readFileMetaData(footer, reader, true);
        } catch (Complete complete) {
            return reader.head;
        }
        throw new IOException("it has no schema or no row count");
    }

    @Override
    public void setSchema(List<SchemaElement> schema) {
        head.setSchema(schema);
        stopIfComplete();
    }

    @Override
    public void setNumRows(long rows) {
        head.setNum_rows(rows);
        stopIfComplete();
    }

    @Override
    public void setVersion(int version) {}

    @Override
    public void addRowGroup(RowGroup group) {}

    @Override
    public void addKeyValueMetaData(KeyValue entry) {}

    @Override
    public void setCreatedBy(String writer) {}

    @Override
    public void setEncryptionAlgorithm(EncryptionAlgorithm algorithm) {}

    @Override
    public void setFooterSigningKeyMetadata(byte[] metadata) {}

    private void stopIfComplete() {
        if (head.isSetSchema() && head.isSetNum_rows()) {
            throw new Complete();
        }
    }
}
