package dev.serac.cli.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules between modules. The command line has every module on its class path. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.serac");
    /** Each module's packages under {@code dev.serac}. A module may use only those before it. */
    private static final List<List<String>> MODULES = List.of(
            List.of("format", "data", "error", "schema"),
            List.of("core"),
            List.of("storage"),
            List.of("catalog"),
            List.of("rows"),
            List.of("engine"),
            List.of("maintenance"),
            List.of("sql"),
            List.of("", "internal", "jdbc"),
            List.of("transfer"),
            List.of("server"),
            List.of("cli"));

    private static final String[] FORMAT =
            MODULES.get(0).stream().map(name -> "dev.serac." + name + "..").toArray(String[]::new);

    @Test
    void modulesDependOnlyOnEarlierOnes() {
        assertThat(PRODUCT.stream().filter(type -> rank(type) < 0))
                .as("classes of no module")
                .isEmpty();
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> rank(use.getTargetClass()) > rank(use.getOriginClass())))
                .isEmpty();
    }

    @Test
    void onlyTheEngineKnowsDuckDb() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.serac.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.duckdb..")
                .check(PRODUCT);
    }

    @Test
    void nothingUsesApacheIceberg() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.iceberg..")
                .check(PRODUCT);
        assertThat(getClass().getResource("/org/apache/iceberg/Table.class")).isNull();
    }

    @Test
    void theFormatHasNoFilesClockOrThreads() {
        noClasses()
                .that()
                .resideInAnyPackage(FORMAT)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(nio\\.(file|channels)\\..*|io\\.(RandomAccess)?File.*|net\\.(?!URLEncoder).*|time\\.Clock|lang\\.Thread.*|util\\.concurrent\\.(.*Executor.*|.*Future|ForkJoin.*))")
                .check(PRODUCT);
        assertThat(PRODUCT.stream()
                        .filter(type -> rank(type) == 0)
                        .flatMap(type -> type.getMethodCallsFromSelf().stream())
                        .filter(call -> List.of(
                                        "now",
                                        "currentTimeMillis",
                                        "nanoTime",
                                        "randomUUID",
                                        "systemDefault",
                                        "parallel",
                                        "parallelStream")
                                .contains(call.getName())))
                .isEmpty();
    }

    @Test
    void publicSignaturesHoldOnlyPublicAndJdkTypes() {
        List<String> leaks = new ArrayList<>();
        PRODUCT.stream()
                .filter(type -> !type.getPackageName().contains(".internal")
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
                .forEach(type -> Stream.of(
                                type.getInterfaces().stream(),
                                type.getSuperclass().stream(),
                                type.getMembers().stream()
                                        .filter(ArchitectureTest::isVisible)
                                        .flatMap(ArchitectureTest::signature))
                        .flatMap(types -> types)
                        .flatMap(used -> used.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getBaseComponentType)
                        .filter(used -> !used.isPrimitive()
                                && !used.getPackageName().startsWith("java.")
                                && (rank(used) < 0 || used.getPackageName().contains(".internal")))
                        .forEach(used -> leaks.add(type.getName() + " shows " + used.getName())));
        assertThat(leaks).isEmpty();
    }

    private static boolean isVisible(JavaMember member) {
        return member.getModifiers().contains(JavaModifier.PUBLIC)
                || member.getModifiers().contains(JavaModifier.PROTECTED);
    }

    private static Stream<JavaType> signature(JavaMember member) {
        return member instanceof JavaCodeUnit code
                ? Stream.concat(code.getParameterTypes().stream(), Stream.of(code.getReturnType()))
                : Stream.of(((JavaField) member).getType());
    }

    /** -1 outside the product. */
    private static int rank(JavaClass type) {
        String[] parts = (type.getBaseComponentType().getPackageName() + ".").split("\\.", -1);
        return parts.length < 3 || !parts[1].equals("serac")
                ? -1
                : IntStream.range(0, MODULES.size())
                        .filter(i -> MODULES.get(i).contains(parts[2]))
                        .findFirst()
                        .orElse(-1);
    }
}
