package dev.serac.sql.internal;

import dev.serac.error.UnsupportedFeatureException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The settings of Spark that Serac does not act on. One that changes no answer takes any value. One that would change answers takes only
 * the value whose answers Serac gives. The lists leave out {@code spark.sql.}, with which every name starts.
 */
final class SparkSettings {
    private static final String PREFIX = "spark.sql.";

    /** Any other under {@code legacy.} must be false. */
    private static final List<String> FIXED = words("""
        analyzer.preferColumnOverLcaInArrayIndex=true ansi.enabled=true ansi.enforceReservedKeywords=false ansi.relationPrecedence=false
        avro.datetimeRebaseModeInRead=CORRECTED caseSensitive=false chunkBase64String.enabled=true
        columnNameOfCorruptRecord=_corrupt_record csv.parser.columnPruning.enabled=true
        decimalOperations.allowPrecisionLoss=true defaultColumn.useNullsForMissingDefaultValues=true
        enforceTypeCoercionBeforeUnionDeduplication.enabled=true files.ignoreCorruptFiles=false files.ignoreInvalidPartitionPaths=false
        files.ignoreMissingFiles=false function.concatBinaryAsString=false function.eltOutputAsString=false groupByAliases=true
        groupByOrdinal=true iceberg.merge-schema=false iceberg.view.schema-binding-mode=COMPENSATION icu.caseMappings.enabled=true
        json.enableExactStringParsing=true json.enablePartialResults=true jsonGenerator.ignoreNullFields=true
        jsonGenerator.writeNullIfWithDefaultValue=true lateralColumnAlias.enableImplicitResolution=true
        legacy.ctePrecedencePolicy=CORRECTED legacy.followThreeValuedLogicInArrayExists=true legacy.histogramNumericPropagateInputType=true
        legacy.literal.pickMinimumPrecision=true legacy.timeParserPolicy=CORRECTED legacy.viewSchemaBindingMode=true
        legacy.viewSchemaCompensation=true mapKeyDedupPolicy=EXCEPTION mergeNestedTypeCoercion.enabled=false
        optimizer.decorrelateExistsSubqueryLegacyIncorrectCountHandling.enabled=false
        optimizer.decorrelateSubqueryLegacyIncorrectCountHandling.enabled=false
        optimizer.decorrelateSubqueryPreventConstantHoldingForCountBug.enabled=true optimizer.metadataOnly=false orc.mergeSchema=false
        orderByOrdinal=true parquet.binaryAsString=false parquet.datetimeRebaseModeInRead=CORRECTED parquet.fieldId.read.enabled=false
        parquet.ignoreVariantAnnotation=false parquet.inferTimestampNTZ.enabled=true parquet.int96AsTimestamp=true
        parquet.int96RebaseModeInRead=CORRECTED parquet.int96TimestampConversion=false parquet.mergeSchema=false
        parquet.reader.respectUnknownTypeAnnotation.enabled=false parser.escapedStringLiterals=false parser.quotedRegexColumnNames=false
        preserveCharVarcharTypeInfo=false prioritizeOrdinalResolutionInSort.enabled=true sources.partitionColumnTypeInference.enabled=true
        stableDerivedColumnAlias.enabled=false storeAssignmentPolicy=ANSI timeTravelTimestampKey=timestampAsOf
        timeTravelVersionKey=versionAsOf timestampType=TIMESTAMP_LTZ variant.allowDuplicateKeys=false""");

    /** How the names start of those that tune Spark, concern what Serac lacks, or only make Spark refuse more or less. */
    private static final List<String> WITHOUT_EFFECT = words("""
        adaptive. addPartitionInBatch. allowNamedFunctionArguments alwaysInlineCommonExpr analyzer. artifact. assumeAnsiFalseIfNotPersisted.
        autoBroadcastJoinThreshold avro. broadcast bucketing. cartesianProductExec. cbo. charAsVarchar classic. cli. codegen. columnVector.
        connect. constraintPropagation. crossJoin. csv. cteRecursionAnchor cteRelationDefMaxRows. dataFrame dataSource. datetime.java8API.
        debug. defaultCacheStorageLevel defaultColumn. defaultSizeInBytes error. exchange. execution. expressionTreeChangeLog.
        extendedExplainProviders extensions files. geospatial. hive. iceberg.advisory-partition-size iceberg.aggregate-push-down.
        iceberg.async-micro-batch iceberg.check- iceberg.compression- iceberg.data-planning-mode iceberg.delete-planning-mode
        iceberg.distribution-mode iceberg.executor-cache. iceberg.handle-timestamp-without-timezone iceberg.locality. iceberg.planning.
        iceberg.read. iceberg.report-column-stats iceberg.shred-variants iceberg.variant- iceberg.vectorization. inMemory join. json.
        lazySetOperatorOutput. leafNodeDefaultParallelism legacy.execution. legacy.replaceDatabricksSparkAvro.
        legacy.setCommandRejectsSparkCoreConfs legacy.sizeOfNull lightweightPlanChangeValidation limit. mapZipWithUsesJavaCollections maven.
        max nameResolutionLog. objectHashAggregate. operatorPipeSyntaxEnabled optimizeNullAwareAntiJoin optimizer. orc.
        orderingAwareLimitOffset parquet. parser.eagerEval parser.manageParserCaches parser.parserDfa pipelines. pivotMaxValues planChange
        planner. pyspark. python. readSideCharPadding redaction. repl. requireAllClusterKeys retainGroupColumns runCollationTypeCasts
        runSQLOnFiles scriptTransformation. scripting. selfJoinAutoResolveAmbiguity session.localRelation sessionWindow. shuffle sort
        sources.binaryFile. sources.bucketing. sources.commitProtocolClass sources.default sources.fileCompressionFactor
        sources.ignoreDataLocality sources.outputCommitterClass sources.parallelPartitionDiscovery. sources.use sources.v2.
        sources.validatePartitionColumns stackTracesInDataFrameContext statistics. streaming. subexpressionElimination. thriftServer.
        timeType. transposeMaxValues truncateTable. tvf. udt. ui. unionOutputPartitioning useCommonExprIdForAlias variant.
        view.maxNestedViewDepth windowExec.""");

    /** How the names start of those that take no value here, with what to do instead. */
    private static final Map<String, String> REFUSED = Map.of(
            "catalog.", "Define the catalog in Serac's configuration.",
            "defaultCatalog", "Choose the catalog with USE.",
            "warehouse.dir", "Give the warehouse when it is opened.",
            "binaryOutputStyle", "Write hex(...) or base64(...) in the query.",
            "iceberg.snapshot-property.", "A snapshot's summary takes no properties from a session.",
            "iceberg.identifier-fields-rely", "Serac never takes identifier fields to be unique.");

    private SparkSettings() {}

    /** The value that Serac implements, if another would change answers. */
    static Optional<String> fixedValue(String name) {
        return FIXED.stream()
                .filter(entry -> name.equalsIgnoreCase(nameOf(entry)))
                .map(entry -> entry.substring(entry.indexOf('=') + 1))
                .findFirst()
                .or(() -> Optional.of("false").filter(off -> startsWith(name, "legacy.") && !isWithoutEffect(name)));
    }

    static boolean isKnown(String name) {
        return fixedValue(name).isPresent()
                || isWithoutEffect(name)
                || remedy(name).isPresent();
    }

    static Stream<String> fixedNames() {
        return FIXED.stream().map(SparkSettings::nameOf);
    }

    static void requireImplemented(String name, String value) {
        Optional<String> problem = remedy(name)
                .or(() -> fixedValue(name)
                        .filter(fixed -> !fixed.equalsIgnoreCase(value.strip()))
                        .map(fixed ->
                                "It could change answers, and Serac gives only those of the value " + fixed + "."));
        if (problem.isPresent()) {
            throw new UnsupportedFeatureException(
                    "Serac does not support the setting " + name + " = " + value + ". " + problem.get());
        }
    }

    private static Optional<String> remedy(String name) {
        return REFUSED.entrySet().stream()
                .filter(entry -> startsWith(name, entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static boolean isWithoutEffect(String name) {
        return WITHOUT_EFFECT.stream().anyMatch(start -> startsWith(name, start));
    }

    private static boolean startsWith(String name, String start) {
        return name.regionMatches(true, 0, PREFIX + start, 0, PREFIX.length() + start.length());
    }

    private static String nameOf(String entry) {
        return PREFIX + entry.substring(0, entry.indexOf('='));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }
}
