# Add to ~/.bashrc: source <(trimtab completion bash)
_trimtab() {
  # shellcheck disable=SC2207 # The words have no spaces, and the Bash of macOS has no mapfile.
  COMPREPLY=($(trimtab complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _trimtab trimtab
