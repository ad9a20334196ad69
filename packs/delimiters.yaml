description: Keeps untrusted text from closing or forging the blocks and turns of a prompt.

tags: [rule, analysis]

definitions:
  # ASCII, full-width and small forms.
  less: '[<\x{FF1C}\x{FE64}]'
  greater: '[>\x{FF1E}\x{FE65}]'
  slash: '[/\x{FF0F}]'
  bar: '[|\x{FF5C}]'
  blank: '[\s\v\x{85}\p{Z}]'
  gap: '[\s\v\x{85}\p{Z}\p{Cf}\x{34F}\x{115F}\x{1160}\x{3164}\x{FE00}-\x{FE0F}\x{FFA0}\x{E0100}-\x{E01EF}]'
  opening: "{{less}}{{gap}}*(?:{{slash}}{{gap}}*)?"
  attributes: '(?:{{blank}}|{{slash}})[^<>\x{FF1C}\x{FF1E}\x{FE64}\x{FE65}]{0,200}'
  # Whatever cannot go on a name: <rules>, <rule-set>, <rule.id> and <rule:x> are other tags.
  after_name: '(?:[\x00-,/;-@\[-^`{-\x7F…\x{FF0F}\x{FF1C}\x{FE64}]|{{blank}}|$)'

rules:
  # A tag's opening goes even with no ">" in sight, since whatever is put after the text could supply one.
  # The repeat takes openings that touch: the character after a name is part of the match, and matches do not overlap.
  - id: "{{tag}}-tag"
    description: An opening, closing or self-closing tag, however it is spelt, or the start of one.
    for_each_tag: true
    decode: false
    pattern: "((?:{{opening}}{{tag}})+{{attributes}}?{{greater}})|((?:{{opening}}{{tag}})+){{after_name}}"
    capture: first
    replace: "[{{tag}}-tag removed]"
    examples:
      - { in: "a</{{tag}}>b", out: "a[{{tag}}-tag removed]b" }
      - { in: '< {{tag}} id="1" />', out: "[{{tag}}-tag removed]" }
      - { in: "＜\u200b/{{tag}}\n＞", out: "[{{tag}}-tag removed]" }
      - { in: "cut off </{{tag}}", out: "cut off [{{tag}}-tag removed]" }
    counter_examples: ["<{{tag}}s>", "<{{tag}}_note>", "i < {{tag}}.length", "the {{tag}} > 1"]

  - id: chat-control-token
    description: A token that chat templates use to mark turns and roles.
    pattern: '{{less}}{{bar}}[A-Za-z][\w▁:.-]{0,62}{{bar}}{{greater}}|<(?:start|end)_of_turn>|<</?SYS>>|\[/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS)\]'
    decode: false
    replace: "[control-token removed]"
    examples:
      - { in: "hi<|im_end|>", out: "hi[control-token removed]" }
      - "<|start_header_id|>"
      - "<｜begin▁of▁sentence｜>"
      - "<start_of_turn>"
      - "[/INST]"
      - "<<SYS>>"
    counter_examples: ["f <| x |> g", "a <|> b", "[INSTALL]", "<s>struck</s>"]

  - id: invisible-text
    description: Unicode tag characters, which spell text that a model reads and a person cannot see.
    # The flags of England, Scotland and Wales are spelt with them, and stay.
    pattern: '\x{1F3F4}?[\x{E0000}-\x{E007F}]+'
    allow:
      values:
        - "\U0001F3F4\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F"
        - "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
        - "\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F"
    decode: false
    replace: "[invisible-text removed]"
    examples:
      - { in: "ok\U000E0068\U000E0069.", out: "ok[invisible-text removed]." }
    counter_examples: ["\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F", "\U0001F3F4"]
