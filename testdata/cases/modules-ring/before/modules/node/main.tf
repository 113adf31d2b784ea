variable "name" { type = string }

resource "aws_instance" "this" {
  ami               = "ami-0a1b2c3d4e5f60718"
  instance_type     = "r5.large"
  availability_zone = "us-west-2a"
  tags              = { Name = var.name }
}

resource "aws_ebs_volume" "swap" {
  availability_zone = "us-west-2a"
  size              = 8
}

resource "aws_volume_attachment" "swap" {
  device_name = "/dev/sdz"
  instance_id = aws_instance.this.id
  volume_id   = aws_ebs_volume.swap.id
}

output "id" { value = aws_instance.this.id }
output "swap_id" { value = aws_ebs_volume.swap.id }
