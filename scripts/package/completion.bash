# Completes welkin's command line in bash. Flags and presets come from the program itself.
# shellcheck shell=bash

_welkin() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices=''
  case "${COMP_WORDS[COMP_CWORD - 1]}" in
    --quality) choices='draft standard high reference' ;;
    --target) choices='blender godot threejs unity unreal' ;;
    --camera) choices='perspective equirectangular fisheye cubemap plane orthographic' ;;
    --pass) choices='opacity distance clear layer optical_depth shadow six_way_positive six_way_negative' ;;
    schema) choices='scene bake' ;;
    render | export | presets) choices=$("$1" presets | cut -d ' ' -f 1) ;;
  esac
  if ((COMP_CWORD == 1)); then
    choices='render bake compare export weather random dataset check presets schema --help --version'
  elif [[ $word == -* ]]; then
    choices=$("$1" "$command" --help 2>/dev/null | grep -oE -- '--[a-z-]+')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  if [[ $command =~ ^(render|export)$ ]] && ((COMP_CWORD == 2)); then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}

complete -o default -o filenames -F _welkin welkin
