# Does what bash does for Tab. $1 is bash-completion's library, $2 the line, and the
# rest are its words. It prints the options and then the replies, with zero bytes between.
exec 9>&1 >/dev/null 2>&1
__library=$1 COMP_LINE=$2
shift 2
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_POINT=${#COMP_LINE} COMP_TYPE=9 COMP_KEY=9
__program=${1##*/} __word=${COMP_WORDS[COMP_CWORD]} __previous=${COMP_WORDS[COMP_CWORD - 1]}
[[ $__word == [=:]* ]] && __word=
set --
source "$__library"

# The builtin works only when readline has asked.
__options=
compopt() {
	while (($#)); do
		case $1 in
		-o) __options+=" $2" ;;
		+o) __options=${__options// $2/} ;;
		esac
		shift
	done
}

complete -p -- "$__program" || _comp_load -- "$__program" || __load_completion "$__program"
__specification=$(complete -p -- "$__program") || exit 1
eval "set -- $__specification" # That is bash's own quoting of what the completion's author wrote.
shift
__function= __command= __actions=()
while (($# > 1)); do
	case $1 in
	-F) __function=$2 && shift ;;
	-C) __command=$2 && shift ;;
	-o) __options+=" $2" && shift ;;
	-[AGWXPS]) __actions+=("$1" "$2") && shift ;;
	*) __actions+=("$1") ;;
	esac
	shift
done

COMPREPLY=()
if [[ $__function ]]; then
	"$__function" "${COMP_WORDS[0]}" "$__word" "$__previous" 9>&-
elif [[ $__command ]]; then
	export COMP_LINE COMP_POINT COMP_TYPE COMP_KEY
	mapfile -t COMPREPLY < <(eval "$__command"' "${COMP_WORDS[0]}" "$__word" "$__previous"')
fi
if ((${#__actions[@]})); then
	mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen "${__actions[@]}" -- "$__word")
fi
printf '%s\0' "$__options" "${COMPREPLY[@]}" >&9
