case $program in
mvn) . "$proofmark_own/maven.sh" ;;
java) . "$proofmark_own/junit.sh" ;;
esac
