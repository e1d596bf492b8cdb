package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Each of these faults is planted in a copy of the product's classes, and the simulator must catch it. */
class PlantedFaultsTest {
    private static final String COMMIT = "dev.serac.core.internal.commit.";
    private static final String OWNER = "dev.serac.core.internal.owner.";
    private static final int MOST_SEEDS = 400;

    /**
     * Code that runs at the start of a method.
     *
     * @param seed where the search starts. It has caught the fault, but a change to the product may make a later one the first.
     */
    record Fault(int seed, String what, String type, String method, Consumer<MethodVisitor> code) {
        @Override
        public String toString() {
            return what;
        }
    }

    static Stream<Fault> faults() {
        return Stream.of(
                new Fault(8, "reads are not checked", COMMIT + "ReadCheck", "checkRows", PlantedFaultsTest::doNothing),
                new Fault(
                        45,
                        "deletes of rows that were read pass",
                        COMMIT + "ReadCheck",
                        "keysMightMatch",
                        answer(Opcodes.ICONST_0)),
                new Fault(
                        31,
                        "a branch that was read may have moved",
                        COMMIT + "ConcurrentSnapshots",
                        "relyOn",
                        PlantedFaultsTest::doNothing),
                new Fault(
                        91,
                        "a transaction discards commits that it did not see",
                        COMMIT + "RefMove",
                        "refuseUnseenCommits",
                        PlantedFaultsTest::doNothing),
                new Fault(
                        75,
                        "a transaction takes a snapshot that it did not see",
                        COMMIT + "RefMove",
                        "pinnedTo",
                        code -> {
                            code.visitVarInsn(Opcodes.ALOAD, 0);
                            code.visitInsn(Opcodes.ARETURN);
                        }),
                new Fault(
                        8,
                        "every snapshot passes for maintenance",
                        "dev.serac.core.internal.scan.SameRows",
                        "asParent",
                        answer(Opcodes.ICONST_1)),
                new Fault(
                        42,
                        "an audit lets main change",
                        "dev.serac.sql.internal.AuditedTables$Guarded",
                        "changesRowsOfMain",
                        answer(Opcodes.ICONST_0)),
                new Fault(9, "no conflict check", COMMIT + "ConflictCheck", "check", PlantedFaultsTest::doNothing),
                new Fault(9, "no look at what was read", COMMIT + "ConflictCheck", "inScope", answer(Opcodes.ICONST_0)),
                new Fault(
                        21,
                        "deletes on replaced files pass",
                        COMMIT + "ConflictCheck",
                        "refuseDeletes",
                        PlantedFaultsTest::doNothing),
                new Fault(
                        34,
                        "deletes for removed files pass",
                        COMMIT + "ConflictCheck",
                        "checkTargetsAreLive",
                        PlantedFaultsTest::doNothing),
                new Fault(
                        31,
                        "a branch may have moved",
                        "dev.serac.format.internal.metadata.Requirement$RefSnapshot",
                        "holds",
                        answer(Opcodes.ICONST_1)),
                new Fault(
                        33,
                        "compaction drops late deletes",
                        "dev.serac.maintenance.internal.rewrite.CarriedDeletes",
                        "carry",
                        PlantedFaultsTest::doNothing),
                new Fault(2, "cleaning up after an unknown outcome", COMMIT + "Committer", "awaitProof", code -> {
                    String pending = (COMMIT + "PendingTable").replace('.', '/');
                    code.visitVarInsn(Opcodes.ALOAD, 1);
                    code.visitInsn(Opcodes.ICONST_0);
                    code.visitMethodInsn(
                            Opcodes.INVOKEINTERFACE, "java/util/List", "get", "(I)Ljava/lang/Object;", true);
                    code.visitTypeInsn(Opcodes.CHECKCAST, pending);
                    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, pending, "discardAll", "()V", false);
                }));
    }

    static Stream<Fault> faultsOfOwnership() {
        return Stream.of(
                new Fault(
                        4,
                        "no other table has a file",
                        OWNER + "FileOwnership",
                        "findShared",
                        answer(Opcodes.ICONST_1)),
                new Fault(
                        48, "a table that cannot be read has no files", OWNER + "FileOwnership", "findShared", code -> {
                            IntStream.range(0, 4).forEach(argument -> code.visitVarInsn(Opcodes.ALOAD, argument));
                            code.visitMethodInsn(
                                    Opcodes.INVOKEVIRTUAL,
                                    (OWNER + "FileOwnership").replace('.', '/'),
                                    "tryToFindShared",
                                    "(Ljava/util/List;Ldev/serac/format/internal/metadata/TableMetadata;Ljava/util/function/Consumer;)Ljava/util/Optional;",
                                    false);
                            answer(Opcodes.ICONST_1).accept(code);
                        }),
                new Fault(
                        68,
                        "no table has files outside its folders",
                        "dev.serac.core.internal.catalog.FolderUsage",
                        "others",
                        code -> {
                            code.visitMethodInsn(
                                    Opcodes.INVOKESTATIC, "java/util/List", "of", "()Ljava/util/List;", true);
                            code.visitInsn(Opcodes.ARETURN);
                        }),
                new Fault(
                        204,
                        "no twin has an old metadata file",
                        OWNER + "FileOwnership",
                        "unsharedMetadataFiles",
                        code -> {
                            code.visitVarInsn(Opcodes.ALOAD, 1);
                            code.visitMethodInsn(
                                    Opcodes.INVOKESTATIC,
                                    "java/util/List",
                                    "copyOf",
                                    "(Ljava/util/Collection;)Ljava/util/List;",
                                    true);
                            code.visitInsn(Opcodes.ARETURN);
                        }),
                new Fault(
                        20,
                        "no file was there before the table",
                        "dev.serac.maintenance.internal.upkeep.orphan.ListedFiles",
                        "wasThereFirst",
                        answer(Opcodes.ICONST_0)),
                new Fault(84, "files are taken while they are deleted", OWNER + "FolderLease", "opposing", code -> {
                    code.visitMethodInsn(
                            Opcodes.INVOKESTATIC, "java/util/Optional", "empty", "()Ljava/util/Optional;", false);
                    code.visitInsn(Opcodes.ARETURN);
                }));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void isCaught(Fault fault, @TempDir Path temp) throws Exception {
        assertCaught(fault, temp, 1);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faultsOfOwnership")
    void isCaughtAmongTablesThatShareFiles(Fault fault, @TempDir Path temp) throws Exception {
        assertCaught(fault, temp, World.SEEDS_FOR_ONE_THAT_SHARES);
    }

    private static void assertCaught(Fault fault, Path temp, int stride) throws Exception {
        Planting loader = new Planting(fault);
        try (AutoCloseable simulator = (AutoCloseable) loader.loadClass(Simulator.class.getName())
                .getConstructor(Path.class)
                .newInstance(temp)) {
            assertThatThrownBy(() -> LongStream.iterate(fault.seed, seed -> seed + stride)
                            .limit(MOST_SEEDS)
                            .forEach((LongConsumer) simulator))
                    // A finding of the referee, and not an exception of the altered code.
                    .hasMessageFindingMatch("^Seed \\d+: (\\[|.*does not exist)")
                    .satisfies(caught -> System.out.println(fault + ": "
                            + caught.getMessage().lines().findFirst().orElseThrow()));
        }
        assertThat(loader.planted).isTrue();
    }

    private static void doNothing(MethodVisitor code) {
        code.visitInsn(Opcodes.RETURN);
    }

    private static Consumer<MethodVisitor> answer(int constant) {
        return code -> {
            code.visitInsn(constant);
            code.visitInsn(Opcodes.IRETURN);
        };
    }

    /** Loads Serac anew, and shares the libraries. */
    private static final class Planting extends ClassLoader {
        private final Fault fault;
        volatile boolean planted;

        Planting(Fault fault) {
            super(PlantedFaultsTest.class.getClassLoader());
            this.fault = fault;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = name.startsWith("dev.serac.") ? findLoadedClass(name) : super.loadClass(name, resolve);
            if (loaded != null) {
                return loaded;
            }
            try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] bytes = name.equals(fault.type) ? plant(in.readAllBytes()) : in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        private byte[] plant(byte[] original) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
            new ClassReader(original)
                    .accept(
                            new ClassVisitor(Opcodes.ASM9, writer) {
                                @Override
                                public MethodVisitor visitMethod(
                                        int access,
                                        String name,
                                        String descriptor,
                                        String signature,
                                        String[] exceptions) {
                                    MethodVisitor method =
                                            super.visitMethod(access, name, descriptor, signature, exceptions);
                                    return !name.equals(fault.method)
                                            ? method
                                            : new MethodVisitor(Opcodes.ASM9, method) {
                                                @Override
                                                public void visitCode() {
                                                    super.visitCode();
                                                    fault.code.accept(method);
                                                    planted = true;
                                                }
                                            };
                                }
                            },
                            0);
            return writer.toByteArray();
        }
    }
}
