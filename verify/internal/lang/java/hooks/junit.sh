# Gives a listener to JUnit's own runners, when java starts one of them. Any other program runs as it is.
listener= main=0 classes=${CLASSPATH:-.} before=
for word; do
	main=$((main + 1))
	case $before in
	-cp | -classpath | --class-path) classes=$word ;;
	-p | --module-path | --add-* | --patch-module) ;;
	-jar)
		case $word in -*) continue ;; *junit-platform-console*) listener=ProofmarkPlatform classes=$word ;; esac
		break
		;;
	*)
		case $word in
		--class-path=*) classes=${word#*=} ;;
		-*) ;;
		org.junit.runner.JUnitCore) listener=ProofmarkCore && break ;;
		org.junit.platform.console.ConsoleLauncher) listener=ProofmarkPlatform && break ;;
		*) break ;;
		esac
		;;
	esac
	case $word in --add-*=*) before= ;; *) before=$word ;; esac
done
[ -n "$listener" ] || return 0
if [ -n "$PROOFMARK_KEPT" ]; then . "$proofmark_own/../launch.sh" && keep_launch "$PROOFMARK_KEPT/java.sh" "$0" "$@"; fi

# The listener is compiled once for each JDK. Without a compiler, the output is all that tells.
java=$(command -v "$real") || return 0
built=$proofmark_own/$listener-$(printf %s "$java" | cksum | tr -d ' ')
if [ ! -d "$built" ]; then
	mkdir -p "$built.$$/META-INF/services"
	"${java%/*}/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -proc:none -d "$built.$$" -cp "$classes" \
		"$proofmark_own/ProofmarkEvents.java" "$proofmark_own/$listener.java" >/dev/null 2>&1 || return 0
	if [ $listener = ProofmarkPlatform ]; then
		for service in TestExecutionListener PostDiscoveryFilter; do
			echo $listener >"$built.$$/META-INF/services/org.junit.platform.launcher.$service"
		done
	fi
	mv "$built.$$" "$built"
fi

added=
if [ -n "${PROOFMARK_JUNIT_FILE:-}" ]; then
	added=$(sed -n 's/^[^/*a-z]*package  *\([^ ;]*\).*/\1./p' "$PROOFMARK_CHECKOUT/$PROOFMARK_JUNIT_FILE" | head -n 1)$(basename "$PROOFMARK_JUNIT_FILE" .java)
fi
at=0 before= selector=--select-class=
for word; do
	shift
	at=$((at + 1))
	if [ $at = $main ]; then
		# The last class path counts.
		set -- "$@" -cp "$classes:$built" "-Dproofmark.events=$PROOFMARK_RESULTS/$$.events" "-Dproofmark.added=$added"
		if chosen=$(sh "$proofmark_own/chosen.sh"); then set -- "$@" "-Dproofmark.chosen=$chosen"; fi
		if [ $listener = ProofmarkCore ]; then word=$listener; else word=org.junit.platform.console.ConsoleLauncher; fi
	elif [ $at -gt $main ]; then
		case $before$word in
		--reports-dir=*) (mkdir -p "${word#*=}" && cd "${word#*=}" && pwd -P) >>"$PROOFMARK_RESULTS/accounted" ;;
		--reports-dir?*) (mkdir -p "$word" && cd "$word" && pwd -P) >>"$PROOFMARK_RESULTS/accounted" ;;
		--scan-class*) selector=--include-classname= ;;
		esac
		if [ "$word" = --reports-dir ]; then before=$word; else before=; fi
	fi
	[ $at -lt $main ] && [ "$word" = -jar ] || set -- "$@" "$word"
done
if [ -n "$added" ] && [ $listener = ProofmarkPlatform ]; then set -- "$@" "$selector$added"; fi
PROOFMARK_RESULTS=
exec "$real" "$@"
