package dev.muster.server;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.google.protobuf.Descriptors;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.muster");

    @Test
    void modulesFormNoCycle() {
        slices().matching("dev.muster.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void namingAndConfigKnowNeitherEachOtherNorAnyWireFormat() {
        noClasses()
                .that()
                .resideInAPackage("dev.muster.naming..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.muster.config..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("dev.muster.config..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.muster.naming..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAnyPackage("dev.muster.naming..", "dev.muster.config..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.muster.nacos..", "com.fasterxml..", "io.vertx.core.json..")
                .check(CLASSES);
    }

    @Test
    void theNacosTransportsShareOnlyWhatIsInWire() {
        slices().matching("dev.muster.nacos.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(alwaysTrue(), resideInAnyPackage("..wire..", "..format.."))
                .check(CLASSES);
    }

    @Test
    void theProtocolsKnowNothingOfEachOther() {
        slices().matching("dev.muster.(*)..")
                .that(describe(
                        "are protocols",
                        slice -> Set.of("nacos", "etcd", "zookeeper").contains(slice.getNamePart(1))))
                .should()
                .notDependOnEachOther()
                .check(CLASSES);
    }

    @Test
    void onlyTheRaftEngineKnowsJraft() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.muster.consensus.raft..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.alipay..")
                .check(CLASSES);
    }

    @Test
    void nothingOutsideTheLogDependsOnAnEngine() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.muster.consensus..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.muster.consensus.raft..", "dev.muster.consensus.zab..")
                .check(CLASSES);
    }

    /** The one exception is in the code that protoc generates. */
    @Test
    void noStaticFieldCanBeReassigned() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveRawType(Descriptors.FileDescriptor.class)
                .should()
                .beFinal()
                .check(CLASSES);
    }
}
