# Add to ~/.zshrc, after compinit: source <(trimtab completion zsh)
_trimtab() {
  compadd -- ${(f)"$(trimtab complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"} || _files
}
compdef _trimtab trimtab
