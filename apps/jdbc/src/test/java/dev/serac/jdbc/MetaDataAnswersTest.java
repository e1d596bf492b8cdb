package dev.serac.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetaDataAnswersTest extends DriverCase {
    /** The compiler cannot check this of a proxy. */
    @Test
    void everyQuestionGetsAnAnswerOfItsType() throws Exception {
        Map<Class<?>, Object> samples =
                Map.of(int.class, 1, boolean.class, true, String.class, "x", Class.class, DatabaseMetaData.class);
        for (Method method : DatabaseMetaData.class.getMethods()) {
            assertThat(method.invoke(
                            connection.getMetaData(),
                            Stream.of(method.getParameterTypes())
                                    .map(samples::get)
                                    .toArray()))
                    .as(method.getName())
                    .isInstanceOf(
                            MethodType.methodType(method.getReturnType()).wrap().returnType());
        }
    }

    @Test
    void saysWhatIsSupported() throws SQLException {
        DatabaseMetaData answers = connection.getMetaData();

        assertThat(answers.supportsUnionAll()).isTrue();
        assertThat(answers.supportsSavepoints()).isFalse();
        assertThat(answers.getMaxColumnsInTable()).isZero();
        assertThat(answers.supportsTransactionIsolationLevel(Connection.TRANSACTION_SERIALIZABLE))
                .isTrue();
        assertThat(answers.supportsTransactionIsolationLevel(Connection.TRANSACTION_NONE))
                .isFalse();
    }
}
