# Runs a command in bash, and records what it leaves for the shell that started us.
# $1 is a private folder. It holds "state", the functions and unexported variables
# of earlier runs, which is written again. The other arguments are the command.
__marceau_dir=$1
shift

__marceau_environment() {
	local IFS=$'\n' __marceau_name
	for __marceau_name in $(builtin compgen -e); do
		builtin printf '%s=%s\0' "$__marceau_name" "${!__marceau_name-}"
	done
}

__marceau_state() {
	local IFS=$'\n' __marceau_name
	local __marceau_skip=$'\n'$__marceau_own$'\n'$(builtin compgen -e)$'\n'
	for __marceau_name in $(builtin compgen -v); do
		case $__marceau_name in __marceau_* | BASH* | FUNCNAME | PIPESTATUS | IFS) continue ;; esac
		[[ $__marceau_skip == *$'\n'$__marceau_name$'\n'* ]] || builtin declare -p "$__marceau_name"
	done
	for __marceau_name in $(builtin compgen -A function -X '__marceau_*'); do
		builtin declare -f "$__marceau_name"
	done
}

__marceau_finish() {
	builtin set +eux
	builtin trap - EXIT
	__marceau_state >|"$__marceau_dir/state"
	builtin compgen -A function -X '_*' >|"$__marceau_dir/functions"
	__marceau_environment >|"$__marceau_dir/after"
	builtin exit "$1"
}

__marceau_own=$(compgen -v)
__marceau_environment >"$__marceau_dir/before"
shopt -s extglob # A function that needed it when it was defined needs it again.
source "$__marceau_dir/state"
trap '{ __marceau_finish $?; } 2>/dev/null' EXIT
__marceau_command=("$@")
set --
"${__marceau_command[@]}"
{ __marceau_finish $?; } 2>/dev/null
