# Run `gnuplot {{name}}.gp` in this folder to redraw the PDF, the SVG and the PNG.
reset
set encoding utf8
name = '{{name}}'
data = name.'.dat'

# The page, in points. Print it at this size, and its text is 8 points.
{{page}}

unset key
set border 3 back linewidth 0.6
set tics nomirror out scale 0.5,0.25
set style line 999 linetype 1 linecolor rgb '#dddddd' linewidth 0.4
set style arrow 1 heads size screen 1.5/W,90 fixed linecolor rgb '#222222' linewidth 0.6
{{commands}}
set terminal pdfcairo size W/72 in,H/72 in font 'Helvetica,8' fontscale 0.75 linewidth 2 dashlength 2 background 'white'
set output name.'.pdf'
set pointsize 0.47
plot {{plots}}

set terminal svg size W*96/72,H*96/72 font 'Helvetica,8' fontscale 96./72 linewidth 96./72 background 'white'
set output name.'.svg'
set pointsize 0.66
replot

# 300 dots per inch.
set terminal pngcairo size W*300/72,H*300/72 font 'Helvetica,8' fontscale 300./96 linewidth 300./72 dashlength 2.1 background 'white'
set output name.'.png'
set pointsize 1.75
replot
unset output
