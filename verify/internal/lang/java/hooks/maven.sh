# Keeps the output of a build that reaches the tests, and narrows it to the chosen ones.
export PROOFMARK_MAVEN=seen
tests= own_choice=
for word; do
	case $word in
	test | integration-test | package | verify | install | deploy | surefire:* | failsafe:*) tests=yes ;;
	-Dtest=*) own_choice=yes ;;
	# A server is stopped by its process id, which must stay its own.
	*:run | *:dev | exec:*) return ;;
	esac
done
[ -n "$tests" ] || return 0

if [ -z "$own_choice" ] && chosen=$(sh "$proofmark_own/chosen.sh"); then
	# Surefire would run Failsafe's tests without what they need. Failsafe itself runs all of them.
	if ! printf '%s\n' "$chosen" | grep -Eq '^IT[A-Z]|IT(Case)?( |$)'; then
		filters=$(printf '%s\n' "$chosen" | awk 'NF { name = NF > 1 ? "#" $2 "*" : ""; printf ",%s%s,%s$*%s", $1, name, $1, name }')
		set -- "$@" "-Dtest=NoSuchClass$filters" -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false
	fi
fi
record "$@"
